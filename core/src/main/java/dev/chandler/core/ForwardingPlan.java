package dev.chandler.core;

/**
 * A plan that does what another does, except where a subclass says otherwise. It cannot {@linkplain
 * #without leave resources out}, since the plan that results would lack what the subclass adds.
 */
abstract class ForwardingPlan implements Plan {
  private final Plan plan;

  ForwardingPlan(Plan plan) {
    this.plan = plan;
  }

  @Override
  public Change change() {
    return plan.change();
  }

  @Override
  public Outputs apply() {
    return plan.apply();
  }

  @Override
  public Outputs asFound() {
    return plan.asFound();
  }

  @Override
  public void check() {
    plan.check();
  }

  @Override
  public void close() {
    plan.close();
  }
}
