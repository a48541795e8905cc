"""What the checks of a CT's tags, its pixels and its score all say."""

ASK = "Ask the hospital for the calcium-score series: a CT of the heart taken without contrast dye."
CONTRAST = f"This CT scan was taken with contrast dye, which looks like calcium, so it can't be scored. {ASK}"
NOT_CHEST = f"This is a CT scan, but it doesn't seem to show the chest. {ASK}"
