"""From the facts about a person to one plan. Start at `build.plan`; the rules are in `rules` and `treatment`."""
