"""What the team's server and the web page share of HTTP."""
