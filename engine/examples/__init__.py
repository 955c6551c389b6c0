"""The example studies, and the simulations behind two of them."""
