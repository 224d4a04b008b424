"""The program that runs one submission, inside the sandbox. Nothing else imports it."""
