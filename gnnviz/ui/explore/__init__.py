"""The parts of the Explore page. Lessons show its board and tabs too."""
