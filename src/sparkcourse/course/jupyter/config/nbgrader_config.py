"""nbgrader's settings inside `sparkcourse lab`. Any that the user has made come before these."""

import os

c = get_config()  # noqa: F821

c.Exchange.assignment_dir = os.environ["SPARKCOURSE_WORKSPACE"]
c.ExchangeFactory.list = "sparkcourse.course.exchange.ListEditions"
c.ExchangeFactory.fetch_assignment = "sparkcourse.course.exchange.FetchEdition"
