"""From files as people bring them to typed exams. `intake` is the way in."""
