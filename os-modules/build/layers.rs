["core", "display", "text", "ui", "tools", "library", "compiler", "demos"]
