"""The lesson's data: records of (album, line), from Berkeley's CS61AS, lesson 14."""

song1 = [
    ("please please me", "i saw her standing there"),
    ("please please me", "misery"),
    ("please please me", "please please me"),
]
song2 = [
    ("with the beatles", "it wont be long"),
    ("with the beatles", "all i have got to do"),
    ("with the beatles", "all my loving"),
]
song3 = [
    ("a hard days night", "a hard days night"),
    ("a hard days night", "i should have known better"),
    ("a hard days night", "if i fell"),
]
all_songs = song1 + song2 + song3
