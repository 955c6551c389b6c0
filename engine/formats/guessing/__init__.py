"""From sheets to a plan: the layouts propose plans, each is read, and one score compares them."""
