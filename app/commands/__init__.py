"""The commands. Each is a module of its name, with `configure(parser)` and `run(arguments)`."""

COMMANDS = {
    "convert": "Import or export, by the output's extension.",
    "merge": "Add another study, or a table, to a study.",
    "salvage": "Write all that can be read of a damaged study.",
    "summary": "Counts and problems.",
    "findings": "What the study shows, in plain words.",
    "vectors": "The pair vectors, ranked by support.",
    "map": "The map of the cards, from MCA to the between-groups method.",
    "search": "The best of all splits of the participants.",
    "check": "The rough-set check of one split.",
    "strategies": "Groups of participants who sort alike.",
    "explain": "Which attributes of the cards each sort follows.",
    "compare": "Whether known groups, or conditions, sort differently.",
    "enough": "Reliability, and how many people it takes.",
    "screen": "Sorts that are worth a second look.",
    "distatis": "The DISTATIS map.",
    "mds": "The map by non-metric multidimensional scaling.",
    "consensus": "The consensus sort.",
    "categories": "Cards by the labels of their piles.",
    "report": "The report, as HTML or PDF.",
    "self-test": "Drive every page and format once, to check an installed copy.",
}
