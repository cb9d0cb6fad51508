"""Why a model errs, given its training text: the analysis of Chiffoleau's thesis, automated."""
