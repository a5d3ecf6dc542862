from synaptide.service.settings import load_settings


def test_a_file_from_notepad_with_a_level_in_capitals_is_read(tmp_path):
    (file := tmp_path / "synaptide.toml").write_bytes(b'\xef\xbb\xbfport = 7000\r\nlog_level = "DEBUG"\r\n')
    settings = load_settings(file)
    assert (settings.port, settings.log_level) == (7000, "debug")
