"""The command line: student copies, links, handouts and marking."""
