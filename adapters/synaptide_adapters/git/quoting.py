"""File names as git prints them in a diff: in double quotes with C escapes, if they hold an unusual character."""

import codecs


def unquote(written: str) -> str:
    """Returns the file name that git means. An octal escape stands for one byte of the name's UTF-8."""
    if not (len(written) > 1 and written.startswith('"') and written.endswith('"')):
        return written
    try:
        one_character_a_byte = codecs.decode(written[1:-1].encode(errors="replace"), "unicode_escape")
        return one_character_a_byte.encode("latin-1").decode(errors="replace")
    except UnicodeError:  # Git did not write these escapes.
        return written[1:-1]
