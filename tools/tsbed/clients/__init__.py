"""Runs a point on the hosts in `clients`: on one of them, or shared among all."""
