"""The parts of torch and SciPy that gnnviz's own code calls, on NumPy.

Neither library is built for the browser. The site's bundle holds these packages under their names,
and nothing else ever imports them.
"""
