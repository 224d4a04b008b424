"""What a run of grading gives the instructor: scores, sheets and the class report."""
