"""Result pages like those in the papers."""

from studio.engine import Annotation, Page

HEAD = "<html><head><title>Results</title></head><body><h1>Results:</h1>"
FOOT = "<br/></body></html>"
FIELDS = ("title", "author", "price")
BOOKS = [
    ("Emma", "Austen", "$7.10"),
    ("Kim", "Kipling", "$5.25"),
    ("Dracula", "Stoker", "$9.00"),
    ("Walden", "Thoreau", "$6.45"),
    ("Nostromo", "Conrad", "$8.80"),
    ("Ivanhoe", "Scott", "$4.99"),
    ("Candide", "Voltaire", "$3.30"),
    ("Ulysses", "Joyce", "$12.60"),
    ("Nana", "Zola", "$5.75"),
    ("Oblomov", "Goncharov", "$11.15"),
    ("Heidi", "Spyri", "$2.95"),
]


def results(books):
    listed = (f"{title}<br/><b>{author}</b><br/>{price}" for title, author, price in books)
    return Page((HEAD + "<br/><br/>".join(listed) + FOOT).encode())


def records(books):
    return [{name: [text] for name, text in zip(FIELDS, book, strict=True)} for book in books]


def annotated(*shelves):
    return [(results(books), Annotation("", records(books), FIELDS)) for books in shelves]
