"""The part of the site that runs in the browser: gnnviz itself, under Pyodide."""
