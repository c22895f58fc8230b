"""What each part does, in plain words, and where each faculty stands in the drawing of the brain."""

from typing import Literal, NamedTuple


class Place(NamedTuple):
    """`spot` and `label` are points of the view's drawing, in templates/map_views.html."""

    title: str
    region: str
    view: Literal["side", "inner"]
    spot: tuple[int, int]
    label: tuple[int, int]
    does: str


# fmt: off
FACULTIES = {
    "metacognition": Place("Metacognition", "Anterior prefrontal cortex", "side", (508, 150), (536, 62),
        "Judges how likely it is that the brain holds the answer, and says so when it does not."),
    "drives": Place("Drives", "Hypothalamus", "inner", (268, 272), (240, 444),
        "Measures what the brain most needs, such as settling its contradictions, and proposes a goal for it."),
    "goals": Place("Goals", "Dorsolateral prefrontal cortex", "side", (432, 112), (432, 112),
        "Keeps what you are working towards in order, and brings it up in later conversations until it is done."),
    "affect": Place("Affect", "Amygdala", "inner", (232, 318), (150, 414),
        "Reads the tone of what is said, keeps a mood, and lets stirring events fade more slowly."),
    "workspace": Place("Workspace", "Thalamus", "inner", (338, 214), (338, 214),
        "Chooses which memories, reminders and warnings get the little room that there is in a prompt."),
    "user_model": Place("User model", "Temporoparietal junction", "side", (222, 204), (222, 204),
        "Keeps a picture of your tastes and wishes, and offers them when they bear on a request."),
    "intentions": Place("Intentions", "Frontopolar cortex", "side", (550, 238), (540, 348),
        "Raises a reminder when its time comes or its subject turns up."),
    "effort": Place("Effort", "Dorsal anterior cingulate cortex", "inner", (252, 129), (212, 34),
        "Skips the search for a greeting, and searches harder when the first answer is in doubt."),
    "curiosity": Place("Curiosity", "Ventral striatum", "inner", (222, 246), (112, 360),
        "Notices questions that keep going unanswered, looks for the answer, and then asks you."),
    "world_model": Place("World model", "Cerebellum", "side", (162, 352), (82, 438),
        "Learns what usually comes of an action, and warns before one that keeps failing."),
    "replay": Place("Replay", "Hippocampus", "inner", (304, 320), (312, 398),
        "During sleep, draws general lessons from what has happened several times, for you to review."),
    "skills": Place("Skills", "Basal ganglia", "inner", (262, 206), (320, 26),
        "Turns ways of working that keep succeeding into skills, and sets aside those that fail."),
    "narrative": Place("Narrative", "Medial prefrontal cortex", "inner", (116, 172), (72, 84),
        "Opens a conversation with what the last one was about, and where it stopped."),
    "paging": Place("Paging", "Posterior parietal cortex", "side", (196, 118), (196, 118),
        "Summarises the early part of a long conversation, and brings back the exact words when needed."),
    "bias_audit": Place("Bias audit", "Anterior insula", "side", (376, 240), (376, 240),
        "Stops one source, or many copies of one view, from crowding out the rest of a search's results."),
    "analogy": Place("Analogy", "Rostrolateral prefrontal cortex", "side", (526, 192), (602, 132),
        "Finds a past problem of the same shape in another field, and offers its solution."),
    "perception": Place("Perception", "Visual cortex", "side", (100, 246), (100, 246),
        "Turns an image or a screenshot into memories of its words and where they stood."),
    "insight": Place("Insight", "Right anterior temporal lobe", "side", (420, 318), (446, 400),
        "When a search stalls, restates the problem and looks for where its clues meet."),
    "creativity": Place("Creativity", "Default mode network", "inner", (470, 142), (548, 76),
        "Makes varied ideas out of memories that lie far apart, within your constraints."),
    "control": Place("Control", "Right inferior frontal cortex", "side", (464, 200), (464, 200),
        "Warns when a reply or an action goes against a rule or repeats a known mistake."),
    "write_guard": Place("Write guard", "Ventromedial prefrontal cortex", "inner", (134, 252), (68, 304),
        "Holds back for your review new memories that look planted, runaway or at odds with what you verified."),
}
# fmt: on

STEPS_AND_SIGNALS = {
    "episodes": "Opens a past conversation when you refer back to it.",
    "keep": "Prompts the agent to remember what you have just approved.",
    "audit": "Checks a reply's claims against what was really done.",
    "usefulness": "Notes which of the offered memories a reply used.",
    "outcome": "Works out how a conversation ended.",
    "words": "It holds the words that were asked for.",
    "meaning": "It means what the question means.",
    "neighbours": "The messages around it match.",
    "session": "The rest of its conversation matches.",
    "speaker": "It was said by the person asked about.",
    "shape": "It has the form of the answer that is wanted.",
    "time": "It is from the days asked about.",
    "links": "It shares a rare name with one of the best matches.",
    "association": "It is linked to one of the best matches, or has helped along with it.",
    "freshness": "It is the newer of two versions of a fact.",
    "strength": "It has not faded, and has helped before.",
    "activation": "It is well connected, often opened or vouched for.",
    "scope": "It belongs to the project at hand.",
    "task": "It comes from the kind of work being done.",
    "fit": "It is the kind of memory that is asked for.",
}
