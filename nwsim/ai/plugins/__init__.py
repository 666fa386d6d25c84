"""Loading, compiling and running the policies that users write."""
