package dev.chandler.e2e.rig;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the tests of the shared line need to know of a kind, so that they run over every one. */
public enum Specimen {
  BUCKET("Bucket", "CreateBucket", "HeadBucket|GetBucketAcl", 5) {
    @Override
    public List<String> list(Cloud cloud, String containing) {
      return cloud.buckets(containing);
    }

    @Override
    public void createByHand(Cloud cloud, String name) {
      cloud.s3().createBucket(it -> it.bucket(name));
    }

    @Override
    public Map<String, String> tags(Cloud cloud, String name) {
      return cloud.bucketTags(name);
    }
  },
  IDENTITY("Identity", "CreateRole", "ListRolePolicies", 2) {
    @Override
    public List<String> list(Cloud cloud, String containing) {
      return cloud.roles(containing);
    }

    @Override
    public void createByHand(Cloud cloud, String name) {
      cloud.createRole(name, "arn:aws:iam::123456789012:user/admin");
    }

    @Override
    public Map<String, String> tags(Cloud cloud, String name) {
      return cloud.iam().getRole(it -> it.roleName(name)).role().tags().stream()
          .collect(toMap(it -> it.key(), it -> it.value()));
    }
  };

  public final String kind;

  /** The call that makes its main resource. */
  public final String create;

  /** Calls that the provider makes on it afterwards. */
  public final String read;

  /** How many write calls making or removing one takes. */
  public final int writes;

  Specimen(String kind, String create, String read, int writes) {
    this.kind = kind;
    this.create = create;
    this.read = read;
    this.writes = writes;
  }

  public abstract List<String> list(Cloud cloud, String containing);

  public abstract void createByHand(Cloud cloud, String name);

  public abstract Map<String, String> tags(Cloud cloud, String name);

  /** As the CLI names an object of this kind. */
  public String named(String name) {
    return kind.toLowerCase(Locale.ROOT) + "/" + name;
  }
}
