"""Areas of life. A taste and a request that share no word meet in one: "allergic to nuts" and "what to order?"."""

import numpy as np
from numpy.typing import NDArray

# The embedder places a text among these, so they need not hold its words.
# What holds of food holds in a restaurant and a kitchen alike, so these are one area.
FOOD = (
    "food, diet and allergies: what to eat, meals, ingredients, meat, vegetables, dairy, spicy or sweet",
    "restaurants, cafes and eating out: dinner, cuisine, local dishes, the menu",
    "cooking and baking: recipes, snacks, desserts, breakfast",
)
LIFE = (
    "drinks: coffee, tea, wine, beer, cocktails, bars and nightlife",
    "hotels and places to stay: accommodation, rooms, resorts, hostels, rentals",
    "getting from one place to another: flights, trains, buses, ferries, taxis, driving, commuting",
    "holidays and sightseeing: things to do and see on a trip, attractions, tours, museums, crowds",
    "the outdoors: hiking, camping, beaches, mountains, swimming, heights, adventure",
    "exercise and fitness: workouts, the gym, running, strength, yoga, injuries",
    "health: medicine, treatments, supplements, sleep, stress, pain, doctors",
    "skin care, hair and make-up: cosmetics, fragrance, beauty products",
    "clothes and fashion: outfits, shoes, fabrics, jewellery, what to wear",
    "furniture and home decor: rooms, appliances, lighting, bedding, cleaning",
    "gardens and plants: flowers, lawns, growing",
    "cars and motorbikes: buying a vehicle, engines, electric, SUVs, maintenance",
    "gadgets and electronics: phones, laptops, headphones, smart devices, brands",
    "films and television: movies, series, shows to watch, genres, actors",
    "music: songs, albums, bands, playlists, concerts, podcasts to listen to",
    "books and reading: novels, authors, fiction, biographies",
    "games: video games, board games, multiplayer, puzzles to play",
    "sports: teams, matches, leagues, athletes, playing or watching",
    "art and hobbies: painting, crafts, photography, theatre, dance",
    "pets and animals: dogs, cats, breeds, fur, birds, reptiles",
    "learning and studying: courses, classes, lectures, textbooks, resources, ways to learn a subject",
    "jobs and careers: the office, remote work, employers, meetings, working hours",
    "where to live: moving to a city, neighbourhoods, climate, housing",
    "money: budget, prices, saving, investing, subscriptions",
    "parties, gifts and social life: friends, family, dates, celebrations",
    "children and parenting: babies, toys, school",
    "religion, ethics and politics: faith, values, the environment",
)
# To share one of these says little, as most of some people's messages do. They keep such messages out of the others.
WORK = (
    "programming: write a function, refactor code, fix a bug, classes, variables, types",
    "software tools: git, tests, builds, libraries, the command line, files, error messages",
    "servers and data: deployment, databases, queries, APIs, networks, logs",
    "writing and editing text: emails, summaries, translation, grammar, formatting",
    "mathematics and science: calculate, statistics, physics, chemistry, experiments",
    "general knowledge: history, geography, definitions, explain what something means",
)
AREAS = (*FOOD, *LIFE, *WORK)
# A lead of this much in cosine makes an area e times likelier.
SOFTNESS = 0.05


def shares(vectors: NDArray[np.float32], areas: NDArray[np.float32]) -> NDArray[np.float32]:
    """How far each row lies in each area of life, as roots, so that a product of two is their overlap from 0 to 1."""
    likeness = vectors @ areas.T
    odds = np.exp((likeness - likeness.max(axis=1, keepdims=True)) / SOFTNESS)
    food, life, _ = np.split(odds / odds.sum(axis=1, keepdims=True), [len(FOOD), len(FOOD) + len(LIFE)], axis=1)
    return np.asarray(np.sqrt(np.hstack([food.sum(axis=1, keepdims=True), life])), np.float32)
