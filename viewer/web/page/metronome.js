// A worker. A hidden tab's own timers are slowed to as little as once a minute, and this one's are not.

setInterval(() => postMessage(null), 200);
