"""The web process. aiohttp does all the waiting for clients, and Django gets only whole requests."""
