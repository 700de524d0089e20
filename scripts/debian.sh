# shellcheck shell=bash
# Fetches packages of other Debian releases without installing them, and without touching the system's apt state.

# os_release FIELD
os_release() { sed -n "s/^$1=//p" /etc/os-release | tr -d '"'; }

# missing_packages PACKAGE...: prints those that are not installed.
missing_packages() {
    LC_ALL=C comm -23 <(printf '%s\n' "$@" | LC_ALL=C sort -u) \
        <(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null |
            sed -n 's/^installed //p' | LC_ALL=C sort -u)
}

# Prints the mirror that the system takes its own release from.
debian_mirror() {
    # shellcheck disable=SC2016 # apt expands the field
    local codename targets=(apt-get indextargets --format '$(REPO_URI)' 'Created-By: Packages')
    codename=$(os_release VERSION_CODENAME)
    # The first form also finds a release listed as "stable"; the second works before any list has been downloaded.
    {
        "${targets[@]}" 'Origin: Debian' "Codename: $codename"
        "${targets[@]}" --no-release-info "Release: $codename" 'Component: main'
    } | sed -n 1p
}

# private_apt STATE ARGS...: apt-get, with its sources, lists and cache in the folder STATE.
private_apt() {
    local state=$1
    shift
    apt-get -qq "-oDir::Etc::SourceList=$state/sources.list" -oDir::Etc::SourceParts=/dev/null \
        "-oDir::State::Lists=$state/lists" "-oDir::State::status=$state/status" "-oDir::Cache=$state" \
        "-oAPT::Sandbox::User=$(id -un)" "$@"
}

# private_apt_init STATE "SUITE...": downloads the suites' lists, and checks their signatures.
private_apt_init() {
    local state=$1 suite mirror
    mirror=$(debian_mirror)
    if [[ -z $mirror ]]; then
        echo "apt's sources name no Debian mirror for $(os_release VERSION_CODENAME)" >&2
        return 1
    fi
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    for suite in $2; do
        echo "deb [arch=$(dpkg --print-architecture) target=Packages" \
            "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$state/sources.list"
    private_apt "$state" --error-on=any update
}

# unpack_packages DIR SUITE PACKAGE...: these packages alone, without what they depend on.
unpack_packages() {
    local into=$1 suite=$2 state=$1.apt package
    shift 2
    private_apt_init "$state" "$suite"
    (cd "$state/archives" && private_apt "$state" download "$@")
    for package in "$state"/archives/*.deb; do dpkg -x "$package" "$into"; done
}
