"""Files and folders of many graphs: molecules, graph6, and TU, OGB and GIN data sets."""
