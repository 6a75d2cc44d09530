package dev.chandler.importers.estate;

/**
 * Works out the objects of one kind. The spec that it writes must describe the resource as it is,
 * so that the first plan changes nothing but Chandler's tags. Where a spec cannot say what the
 * resource has, the field is left out, and a remark says so.
 */
public interface Translator {

  /** Adds an object for each resource of its types, or says why the resource stays. */
  void draft(Drafts drafts);

  /**
   * Fills in an object's references to others. It is called once every object has been drafted, and
   * those that could not be valid have been dropped.
   */
  default void link(Draft draft, Drafts drafts) {}
}
