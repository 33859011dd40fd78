"""Seeded values to fill pages with."""

import random

WORDS = """acorn alloy apron arbor atlas badger ballad banjo barley basalt beacon bellows bison
    bobbin bracken bronze cabin camphor canvas caravan cello chalk cinder clover cobalt compass
    coral cricket crocus damson dynamo easel eclipse elder fable fennel ferry fiddle flint galley
    gannet ginger glacier gravel hammock hazel hollow indigo ingot jackal jetty kayak kettle lagoon
    larch lattice lichen locket magnet mallow mantle minnow mosaic muslin nectar nutmeg oasis onyx
    paddle parsley pewter plover prism quartz quill radish raven rudder saffron satchel sextant
    sorrel spindle tallow thimble thistle trellis tundra umber velvet walnut wicker zinc""".split()  # noqa: SIM905
GIVEN = ("Ada", "Bruno", "Chiara", "Dmitri", "Esra", "Farid", "Greta", "Hugo", "Ines", "Jonas")
FAMILY = ("Abara", "Brandt", "Costa", "Dahl", "Eze", "Fujita", "Gallo", "Horvat", "Iqbal", "Joly")
TOWNS = ("Bergen", "Cork", "Dakar", "Evora", "Fez", "Graz", "La Paz", "Nantes", "San Remo", "Tartu")
MONTHS = ("January", "March", "April", "June", "July", "September", "October", "December")


class Data(random.Random):
    """One site's source of values. `page` counts from 0, and `fresh` is false while learning."""

    page = 0
    fresh = False

    def __init__(self, seed):
        super().__init__(seed)
        self._decks = {}

    def deal(self, deck, options):
        """Each option once, in random order, before any comes again.

        This keeps a site fair: a few draws are sure to have shown every variant.
        """
        if not self._decks.get(deck):
            self._decks[deck] = self.sample(list(options), len(options))
        return self._decks[deck].pop()

    def often(self, deck):
        return self.deal(deck, (True, True, False))

    def seldom(self, deck):
        return not self.often(deck)

    def some(self, deck="records", counts=(3, 4, 5, 7)):
        return range(self.deal(deck, counts))

    def shuffled(self, items):
        return self.sample(list(items), len(items))

    def word(self):
        return self.choice(WORDS)

    def words(self, count):
        return self.sample(WORDS, count)

    def title(self):
        return " ".join(self.words(self.deal("title", (2, 3, 4)))).title()

    def sentence(self):
        return " ".join(self.words(self.randint(6, 12))).capitalize() + "."

    def person(self):
        return f"{self.choice(GIVEN)} {self.choice(FAMILY)}"

    def town(self):
        return self.choice(TOWNS)

    def number(self, low=2, high=990):
        return str(self.randint(low, high))

    def amount(self):
        return f"{self.randint(3, 899)}.{self.randint(0, 99):02}"

    def price(self):
        return "$" + self.amount()

    def date(self):
        return f"{self.randint(1, 28)} {self.choice(MONTHS)} {self.randint(1995, 2024)}"

    def iso_date(self):
        return f"{self.randint(1995, 2024)}-{self.randint(1, 12):02}-{self.randint(1, 28):02}"

    def code(self):
        return f"{''.join(self.sample('BCDFGHKMPRTX', 2))}-{self.randint(1000, 9999)}"

    def hash(self):
        return "".join(self.choice("abcdefghjkmnpqrs") + self.choice("0123456789") for _ in "abc")

    def url(self):
        return f"/{self.word()}-{self.word()}/{self.randint(100, 99999)}"

    def image(self):
        return f"/media/{self.hash()}.jpg"
