"""The main window and what surrounds the panels: menus, files, notices and recovery."""
