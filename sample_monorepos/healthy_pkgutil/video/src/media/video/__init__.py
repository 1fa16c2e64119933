FORMATS = ("mkv", "webm")
