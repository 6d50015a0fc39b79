"""The classifiers of Attia et al. §4.2, which see only the cosine in each embedding."""
