"""Lessons: their files, the facts that they claim, and the checks of learners' answers."""
