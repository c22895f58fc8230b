"""The check digits of card, bank account and identity numbers."""


def luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(doubled) + sum(map(int, digits[::-2]))) % 10 == 0


def iban(number: str) -> bool:
    return int("".join(str(int(character, 36)) for character in number[4:] + number[:4])) % 97 == 1


def brazilian_cpf(digits: str) -> bool:
    def check_digit(length: int) -> int:
        return sum(int(digit) * (length + 1 - place) for place, digit in enumerate(digits[:length])) * 10 % 11 % 10

    return digits[9:] == f"{check_digit(9)}{check_digit(10)}"


def chinese_resident_id(number: str) -> bool:
    values = (10 if character == "X" else int(character) for character in reversed(number))
    return sum(value << place for place, value in enumerate(values)) % 11 == 1


def spanish_dni(number: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number[:-1]) % 23] == number[-1]
