def postage(grams: int) -> int:
    return 300 + grams // 100 * 20
