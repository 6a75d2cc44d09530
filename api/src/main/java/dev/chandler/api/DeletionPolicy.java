package dev.chandler.api;

/** What happens to a cloud resource when its object is deleted. Spelled as in manifests. */
public enum DeletionPolicy {
  Retain,
  Delete
}
