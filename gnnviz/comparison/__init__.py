"""Methods of telling graphs apart, the one pipeline that runs them, and its verdicts."""
