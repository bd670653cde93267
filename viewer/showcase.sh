#!/bin/sh
# Makes replays/sample.replay and the pictures in docs/images again, from real play.
#
#   viewer/showcase.sh [sample] [timeline] [branch] [play] [boss]     with no argument, all five
#
# The pictures need xvfb-run and xdotool. BIN names a folder of programs that are already built.
set -eu
cd "$(dirname "$0")/.."
root=$PWD
sample=$root/replays/sample.replay
if [ -z "${BIN:-}" ]; then
    cargo build -p waystone-viewer -p waystone-replay
    export BIN="${CARGO_TARGET_DIR:-$root/target}/debug"
fi
replay() { "$BIN/waystone-replay" "$@"; }

# The first seed that puts a mark in every lane of the timeline.
sample() {
    for seed in $(seq 50); do
        replay simulate --seed "$seed" --bots 24 --ticks 4800 --out "$sample"
        events=$(replay events "$sample")
        case $events in *"completes the trade"*) case $events in *" kills bot"*) return ;; esac ;; esac
    done
    echo "no seed has both a trade and a death" >&2
    return 1
}

# A blow at one of the three skeletons by the middle, in the replay's second minute.
find_blow() {
    blow=$(replay events "$sample" --from 1200 | grep -E 'bot[0-9]+ hits Skeleton#[123] for .*\([1-9]' | head -n 1)
}

timeline() {
    find_blow
    set -- ${blow#t=}
    "$BIN/waystone-viewer" "$sample" --tick $(($1 + 3)) --follow "$2" --camera 180,22,13 \
        --overlays sight,leash,target,paths --quality high --screenshot "$root/docs/images/timeline.png"
}

# From a little before that blow, its bot walks off instead.
branch() {
    find_blow
    set -- ${blow#t=}
    folder=$(mktemp -d)
    cd "$folder"
    "$BIN/waystone-viewer" "$sample" --tick $(($1 - 30)) --follow "$2" --camera 180,22,13 --quality high &
    viewer=$!
    trap 'kill $viewer; wait $viewer; rm -r "$folder"' EXIT
    xdotool mousemove 640 100 sleep 6 key t sleep 2 keydown a sleep 1.8 key F12 keyup a sleep 4
    mv screenshot.png "$root/docs/images/branch.png"
}

# Waits for one more line of the recording to match, running the rest of its arguments meanwhile.
await() {
    pattern=$1
    shift
    count() { replay events waystone-data 2>/dev/null | grep -c "$pattern" || true; }
    before=$(count)
    for _ in $(seq 300); do
        "$@"
        [ "$(count)" -eq "$before" ] || return 0
    done
    echo "never saw: $pattern" >&2
    return 1
}
hunt() { xdotool key Tab sleep 0.5 key 1 sleep 3 key 1 sleep 3; }
# The Guard stands ahead, and his window has one button at its foot.
ask() { xdotool keydown w sleep 0.7 keyup w sleep 0.5 key e sleep 2 mousemove 290 406 sleep 1 click 1 sleep 2; }
click() { xdotool mousemove "$1" "$2" sleep 1 click 1 sleep 1; }
shoot() { xdotool key F12 sleep 3 && mv screenshot.png "$root/docs/images/$1.png"; }

play() {
    folder=$(mktemp -d)
    cd "$folder"
    WAYSTONE_HOME=$folder "$BIN/waystone-viewer" --seed 1 --name Zoë --camera 180,17,11 --quality high &
    viewer=$!
    trap 'kill $viewer; wait $viewer; rm -r "$folder"' EXIT
    await "Zoë arrives" sleep 0.2
    sleep 8
    click 146 321
    click 234 383
    shoot character
    await "Zoë takes the class" click 1190 217
    await "Zoë takes the quest" ask
    xdotool key Escape mousemove 640 100 keydown s sleep 3 keyup s
    await "Zoë kills" hunt
    xdotool mousedown 1 sleep 0.5 mousemove 560 100 sleep 0.5 mouseup 1
    xdotool key Tab sleep 0.5 key 1 sleep 3 key 2 sleep 0.05
    shoot play
}

# Three bots fight the Hollow King, who is about to swing at one of them.
boss() {
    folder=$(mktemp -d)
    cd "$folder"
    replay record "$root/content/game/tests/boss.scenario" --content "$root/content/game" --out boss.replay
    tick=$(replay events boss.replay | grep "casts King's Blade" | sed -n '1s/^t=\([0-9]*\).*/\1/p')
    "$BIN/waystone-viewer" boss.replay --tick $((tick + 25)) --land tomb --at 0,-19 --camera 235,24,13 --quality high &
    viewer=$!
    trap 'kill $viewer; wait $viewer; rm -r "$folder"' EXIT
    xdotool mousemove 640 100 sleep 6 key p sleep 2
    shoot boss
}

[ $# -gt 0 ] || set -- sample timeline branch play boss
mkdir -p docs/images
for part; do
    case $part in
    sample) sample ;;
    timeline | branch | play | boss) xvfb-run -a -s "-screen 0 1280x720x24 -nolisten tcp" "$root/viewer/showcase.sh" "on-display-$part" ;;
    on-display-*) "${part#on-display-}" ;;
    *) echo "usage: $0 [sample] [timeline] [branch] [play] [boss]" >&2 && exit 2 ;;
    esac
done
