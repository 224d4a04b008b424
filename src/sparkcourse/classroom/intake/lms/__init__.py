"""One module for each learning management system (LMS): its file names, and its grade sheet."""
