from scripts.reference import current_pages

for path, text in current_pages().items():
    path.write_text(text, "utf-8")
