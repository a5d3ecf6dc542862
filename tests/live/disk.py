"""Searches every byte that a brain keeps."""

import gzip


def files_holding(brain, word):
    """The files of the data folder that have the word in any letter case, once all is saved."""
    brain.writer.flush()
    files = [path for path in brain.folder.path.rglob("*") if path.is_file()]
    contents = {
        path: gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in files
    }
    return sorted(path.name for path, content in contents.items() if word.lower().encode() in content.lower())
