from ui.pages.categories.page import CategoriesPage

__all__ = ["CategoriesPage"]
