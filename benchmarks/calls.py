"""lexrel's side of each job: it sets up, and returns the call that is timed."""

from functools import partial
from itertools import count


def call(name, *arguments, **options):
    """A call of lexrel, in which "vectors.bin" is opened beforehand."""

    def set_up():
        import lexrel

        given = [lexrel.load(x, "all") if str(x).endswith(".bin") else x for x in arguments]
        return partial(getattr(lexrel, name), *given, **options)

    return set_up


def classify():
    import lexrel

    return partial(lexrel.load_model("model").classify, "pairs.tsv")


def thesaurus():
    import lexrel

    model = lexrel.load_model("model")
    return partial(lexrel.thesaurus, model=model, words="all")


def convert():
    import lexrel

    return lambda: lexrel.load("vectors.bin", "all").save("out.txt")


def info():
    import lexrel

    return lambda: lexrel.load("vectors.bin").info()


def train_vectors():
    """Never from the cache."""
    import lexrel

    seeds = count(1)
    return lambda: lexrel.train_vectors("text.txt", dimensions=100, epochs=2, seed=next(seeds))
