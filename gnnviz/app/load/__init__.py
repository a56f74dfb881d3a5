"""The Load dialog, which every page that takes a user's graphs shares."""
