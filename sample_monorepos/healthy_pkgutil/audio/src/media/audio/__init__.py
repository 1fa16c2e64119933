FORMATS = ("flac", "wav")
