FORMATS = ("jpeg", "png")
