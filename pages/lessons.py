"""Lessons: a little prose, a live figure, and a question to answer before the reveal."""

import streamlit as st

from gnnviz.app import widgets
from gnnviz.app.lessons import asking, course, views
from gnnviz.app.presenting import talk

known = course.entries()
place = course.current(known)
entry = known[place.lesson]

top, body = st.container(gap="xsmall", key="above-board"), st.container(key="lesson")
attempt = None
if entry.lesson:
    attempt = asking.attempt_at(place, entry.lesson.steps[place.number - 1])
    left, right = body.columns([4, 9], gap="medium")
    with right:
        views.show(attempt)
    with left:
        with asking.panel(attempt):
            course.onward(place, known, attempt.revealed)
        asking.audit(entry, place.number, attempt.step)
    if attempt.revealed:
        place.finish_step()
with top:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        course.toolbar(place, known)
        if attempt:
            views.free_play(attempt)
        course.share_step(place)
        with st.popover("More"):
            if attempt and st.button("Present this lesson"):
                talk.start(course.as_sequence(place, entry), place.number - 1, "pages/lessons.py")
            course.more(place)
    widgets.problem(place.problem or entry.fault)
course.publish(place)
