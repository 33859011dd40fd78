"""Small sites made from known data, so that the true records of every page are certain."""
