#!/bin/sh
# Makes replays/sample.replay and the pictures in docs/images again, from real play.
#
#   viewer/showcase.sh [sample] [timeline] [branch] [play]     with no argument, all four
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
    "$BIN/waystone-viewer" "$sample" --tick $(($1 + 3)) --follow "$2" --camera 170,20,12 \
        --overlays sight,leash,target,paths --quality high --screenshot "$root/docs/images/timeline.png"
}

# From a little before that blow, its bot walks off instead.
branch() {
    find_blow
    set -- ${blow#t=}
    folder=$(mktemp -d)
    cd "$folder"
    "$BIN/waystone-viewer" "$sample" --tick $(($1 - 30)) --follow "$2" --camera 170,20,12 --quality high &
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
hunt() { xdotool key Tab sleep 0.5 key e sleep 5 key 1 q sleep 6; }
engage() {
    tries=$((${tries:--1} + 1))
    [ $((tries % 20)) -ne 0 ] || xdotool key Tab sleep 0.5 key e
    sleep 0.2
}
# The Guard stands ahead, and his window has one button at its foot.
ask() { xdotool keydown w sleep 0.7 keyup w sleep 0.5 key e sleep 2 mousemove 290 385 sleep 1 click 1 sleep 2; }
say() { xdotool key Return type "$1" && xdotool key Return sleep 1; }

play() {
    folder=$(mktemp -d)
    cd "$folder"
    "$BIN/waystone-viewer" --seed 1 --name Zoë --bots 16 --camera 165,14,9 --quality high &
    viewer=$!
    trap 'kill $viewer; wait $viewer; rm -r "$folder"' EXIT
    await "Zoë arrives" sleep 0.2
    xdotool mousemove 640 100 sleep 3
    await "Zoë takes the quest" ask
    xdotool key Escape mousemove 640 100
    for _ in 1 2; do await "Zoë kills" hunt; done
    for bot in 1 2; do say "/invite Pilgrim$bot"; done
    say "Crypt next?"
    xdotool key b
    await "Zoë hits .*([1-9]" engage
    xdotool key F12 sleep 3
    mv screenshot.png "$root/docs/images/play.png"
}

[ $# -gt 0 ] || set -- sample timeline branch play
mkdir -p docs/images
for part; do
    case $part in
    sample) sample ;;
    timeline | branch | play) xvfb-run -a -s "-screen 0 1280x720x24 -nolisten tcp" "$root/viewer/showcase.sh" "on-display-$part" ;;
    on-display-*) "${part#on-display-}" ;;
    *) echo "usage: $0 [sample] [timeline] [branch] [play]" >&2 && exit 2 ;;
    esac
done
