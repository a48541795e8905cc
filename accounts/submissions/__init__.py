"""What holds for every form of the site: it acts once, and what was typed outlasts an expired sign-in."""
